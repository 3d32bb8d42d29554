import belief_journal.models
from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('belief_journal', '0001_initial'),
    ]

    operations = [
        migrations.AddField(
            model_name='indexedjournal',
            name='lost',
            field=models.BooleanField(db_index=True, default=False, verbose_name='lost from Redis'),
        ),
        migrations.AlterField(
            model_name='apikey',
            name='agent',
            field=belief_journal.models.ExactCharField(help_text='An agent id, or a prefix that ends in *.', max_length=255, verbose_name='agent'),
        ),
        migrations.AlterField(
            model_name='claimclass',
            name='agent_id',
            field=belief_journal.models.ExactCharField(max_length=255, verbose_name='agent id'),
        ),
        migrations.AlterField(
            model_name='claimmembership',
            name='agent_id',
            field=belief_journal.models.ExactCharField(max_length=255, verbose_name='agent id'),
        ),
        migrations.AlterField(
            model_name='indexedjournal',
            name='agent_id',
            field=belief_journal.models.ExactCharField(max_length=255, unique=True, verbose_name='agent id'),
        ),
        migrations.AlterField(
            model_name='resolutionrecord',
            name='agent_id',
            field=belief_journal.models.ExactCharField(max_length=255, verbose_name='agent id'),
        ),
        migrations.AlterField(
            model_name='resolutionrecord',
            name='turn_id',
            field=belief_journal.models.ExactCharField(max_length=255, verbose_name='turn'),
        ),
        migrations.AlterField(
            model_name='unsettleddisjunct',
            name='agent_id',
            field=belief_journal.models.ExactCharField(max_length=255, verbose_name='agent id'),
        ),
    ]
